<?xml version="1.0" encoding="UTF-8"?>
<diagnostics>
  <diagnostic name="destination-kind" severity="error">
    <summary>An instruction writes to a kind of register that it cannot.</summary>
    <help>write to a temporary or an output</help>
    <explanation>Inputs and constants are read-only. A macro that reads its own result back cannot write to an output either.</explanation>
    <wrong>m4x4 c4, v0, c0</wrong>
    <right>m4x4 r4, v0, c0</right>
  </diagnostic>
  <diagnostic name="source-kind" severity="error">
    <summary>An instruction reads a kind of register that it cannot.</summary>
    <help>copy it to a temporary first</help>
    <explanation>Not every source field is wide enough to name a constant, and `a0` can only index.</explanation>
    <wrong>mad r0, c0, v0, r1</wrong>
    <right>mad r0, v0, c0, r1</right>
  </diagnostic>
  <diagnostic name="output-read" severity="error">
    <summary>An instruction reads an output.</summary>
    <help>compute the value in a temporary, and copy that to the output</help>
    <explanation>Outputs are write-only. In a source field, an output's number means the input of that number.</explanation>
    <wrong>
      mov o0, v0
      mul o1, c0, o0
    </wrong>
    <right>
      mov r0, v0
      mov o0, r0
      mul o1, c0, r0
    </right>
  </diagnostic>
  <diagnostic name="matrix-range" severity="error">
    <summary>A matrix runs past the end of its register file.</summary>
    <help>start the matrix at a lower register</help>
    <explanation>The operand names the first row, and the others are the registers after it.</explanation>
    <wrong>m4x4 r0, v0, c93</wrong>
    <right>m4x4 r0, v0, c92</right>
  </diagnostic>
  <diagnostic name="two-constants" severity="error">
    <summary>An instruction reads more constants than it can.</summary>
    <help>copy one of them to a temporary first</help>
    <explanation>Only one source field of an instruction is wide enough to name a constant.</explanation>
    <wrong>add r0, c0, c1</wrong>
    <right>
      mov r0, c0
      add r0, c1, r0
    </right>
  </diagnostic>
  <diagnostic name="two-inputs" severity="error">
    <summary>An instruction reads two input registers.</summary>
    <help>copy one of them to a temporary first</help>
    <explanation>The hardware fetches one input an instruction; a second gives a wrong result.</explanation>
    <wrong>add r0, v0, v1</wrong>
    <right>
      mov r0, v0
      add r0, v1, r0
    </right>
  </diagnostic>
  <diagnostic name="compare-two-inputs" severity="warning">
    <summary>A comparison reads two input registers.</summary>
    <help>copy one of them to a temporary first</help>
    <explanation>Two inputs give wrong results in arithmetic. Nobody has reported on `cmp`, and picasso allows it.</explanation>
    <wrong>
      .proc compare
          cmp v0, eq, eq, v1
      .end
    </wrong>
    <right>
      .proc compare
          mov r0, v1
          cmp v0, eq, eq, r0
      .end
    </right>
  </diagnostic>
  <diagnostic name="mask-required" severity="error">
    <summary>The destination has a mask that the instruction cannot write.</summary>
    <help>use the mask that the instruction writes</help>
    <explanation>A matrix macro writes one component a row, so its mask is fixed.</explanation>
    <wrong>m4x4 r0.xy, v0, c0</wrong>
    <right>m4x4 r0, v0, c0</right>
  </diagnostic>
  <diagnostic name="macro-overlap" severity="error">
    <summary>A macro overwrites a register that it still has to read.</summary>
    <help>write the result to another register</help>
    <explanation>A macro is several instructions, and the later ones read the sources again.</explanation>
    <wrong>
      mov r0, v0
      m4x4 r0, r0, c4
    </wrong>
    <right>
      mov r0, v0
      m4x4 r1, r0, c4
    </right>
  </diagnostic>
  <diagnostic name="matrix-overlap" severity="hazard">
    <summary>A matrix macro overwrites a row before reading it.</summary>
    <help>write the result to the first row, or to a register outside the matrix</help>
    <explanation>Each row is read by its own dot product, after the earlier ones have written the destination.</explanation>
    <wrong>m4x4 r1, v0, r0</wrong>
    <right>m4x4 r4, v0, r0</right>
  </diagnostic>
  <diagnostic name="scalar-required" severity="error">
    <summary>A macro needs one component of this source.</summary>
    <help>select one component, such as `.x`</help>
    <explanation>The steps of the macro read the source in different lanes.</explanation>
    <wrong>pow r0, v0, c0.x</wrong>
    <right>pow r0, v0.x, c0.x</right>
  </diagnostic>
  <diagnostic name="scalar-swizzle" severity="warning">
    <summary>A scalar instruction is given a whole vector.</summary>
    <help>select one component, such as `.x`</help>
    <explanation>Only the first component is read, and its result goes to every written component.</explanation>
    <wrong>rsq r0, v0</wrong>
    <right>rsq r0, v0.x</right>
  </diagnostic>
  <diagnostic name="swizzle-forbidden" severity="error">
    <summary>This operand takes no swizzle.</summary>
    <help>swizzle it into a temporary first</help>
    <explanation>The macro applies swizzles of its own.</explanation>
    <wrong>crs r0.xyz, v0.zyx, c0</wrong>
    <right>
      mov r1, v0.zyx
      crs r0.xyz, r1, c0
    </right>
  </diagnostic>
  <diagnostic name="negation-forbidden" severity="error">
    <summary>This operand takes no sign.</summary>
    <help>remove the minus sign</help>
    <explanation>A scratch register is written, so a sign means nothing on it.</explanation>
    <wrong>sgn r0, v0, -r1, r2</wrong>
    <right>sgn r0, v0, r1, r2</right>
  </diagnostic>
</diagnostics>
