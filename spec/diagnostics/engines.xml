<?xml version="1.0" encoding="UTF-8"?>
<diagnostics>
  <diagnostic name="jit-fallback" severity="note">
    <summary>The JIT was asked for, but the portable SIMD engine runs in its place.</summary>
    <help>leave out `--engine` to take the fastest engine that is there</help>
  </diagnostic>
</diagnostics>
