<?xml version="1.0" encoding="UTF-8"?>
<diagnostics>
  <diagnostic name="cannot-read" severity="error">
    <summary>A file cannot be read.</summary>
    <help>check the name and the permissions</help>
  </diagnostic>
  <diagnostic name="cannot-write" severity="error">
    <summary>A file cannot be written.</summary>
    <help>check the folder, its permissions and the free space</help>
  </diagnostic>
  <diagnostic name="bad-spec" severity="error">
    <summary>A file given to `--spec` is not a valid table.</summary>
    <help>compare it with the tables and schemas in spec/</help>
  </diagnostic>
  <diagnostic name="too-many-diagnostics" severity="note">
    <summary>Further diagnostics are left out.</summary>
    <help>fix these first</help>
  </diagnostic>
  <diagnostic name="no-such-entry" severity="error">
    <summary>The program has no entry point of that number.</summary>
    <help>count entry points from 0, in the order of their files</help>
  </diagnostic>
  <diagnostic name="step-limit" severity="error">
    <summary>A vertex runs more instructions than the limit.</summary>
    <help>look for a loop that never ends, or raise the limit with `--max-steps`</help>
  </diagnostic>
  <diagnostic name="hang" severity="error">
    <summary>A vertex reaches a break with no loop to leave, which hangs the GPU.</summary>
    <help>break only inside a loop</help>
  </diagnostic>
  <diagnostic name="not-compilable" severity="error">
    <summary>Only the reference interpreter can run this program.</summary>
    <help>use `if` blocks and loops in place of jumps into a loop</help>
  </diagnostic>
  <diagnostic name="reference-fallback" severity="note">
    <summary>The program runs on the reference interpreter, which is slower.</summary>
    <help>use `if` blocks and loops in place of jumps into a loop</help>
  </diagnostic>
</diagnostics>
