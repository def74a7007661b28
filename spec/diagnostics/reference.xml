<?xml version="1.0" encoding="UTF-8"?>
<diagnostics>
  <diagnostic name="unknown-topic" severity="error" command="bash">
    <summary>`explain` is given a name that is no rule, instruction or profile.</summary>
    <help>`vskit explain` lists the rules, and `--reference instructions` the rest</help>
    <wrong>vskit explain written-twice</wrong>
    <right>vskit explain output-twice</right>
  </diagnostic>
</diagnostics>
