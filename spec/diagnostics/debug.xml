<?xml version="1.0" encoding="UTF-8"?>
<diagnostics>
  <diagnostic name="first-nan" severity="error">
    <summary>Under `run --stop nan`, an instruction reads or computes NaN.</summary>
    <help>add `--trace` to see the values that led here</help>
    <explanation>NaN comes from `rsq` or `lg2` of a negative number, from adding opposite infinities, or from the data.</explanation>
  </diagnostic>
  <diagnostic name="first-infinity" severity="error">
    <summary>Under `run --stop inf`, an instruction reads or computes infinity.</summary>
    <help>add `--trace` to see the values that led here</help>
    <explanation>Infinity comes from `rcp`, `rsq` or `lg2` of zero, from overflow, or from the data. A normal of length zero is the usual cause.</explanation>
  </diagnostic>
  <diagnostic name="index-outside-array" severity="error">
    <summary>Under `run --stop index`, an indexed read leaves its array.</summary>
    <help>add `--trace` to see where the index came from</help>
    <explanation>The array is the declared uniform that the operand names. Where there is none, it is all the constant registers.</explanation>
  </diagnostic>
  <diagnostic name="bad-primitive" severity="error">
    <summary>The vertices given do not make primitives that the geometry shader can take.</summary>
    <help>say how many vertices make a primitive with `--primitive`</help>
  </diagnostic>
  <diagnostic name="unexpected-output" severity="error">
    <summary>Under `run --expect`, an output differs from the table, or the number of rows does.</summary>
    <help>add `--trace` to follow the first vertex that differs, or raise `--tolerance`</help>
  </diagnostic>
  <diagnostic name="no-such-vertex" severity="error">
    <summary>The input ends before the vertex that `--vertex` chooses.</summary>
    <help>count vertices from 0</help>
  </diagnostic>
</diagnostics>
