<?xml version="1.0" encoding="UTF-8"?>
<diagnostics>
  <diagnostic name="not-text" severity="error">
    <summary>A uniform file or a table is not 8-bit text with lines of at most 64 KiB.</summary>
    <help>save it as UTF-8</help>
  </diagnostic>
  <diagnostic name="bad-number" severity="error">
    <summary>A value in a data file is not a number, or its decimal mark is ambiguous.</summary>
    <help>keep to one decimal mark, and do not group thousands</help>
  </diagnostic>
  <diagnostic name="unknown-data-name" severity="error">
    <summary>A data file or an option names something that the shader does not have.</summary>
    <help>use a declared name, a semantic or a register, as in `inPos.x`, `bones[3]` or `c4`</help>
  </diagnostic>
  <diagnostic name="bad-table" severity="error">
    <summary>The rows of a vertex file do not fit its header or its layout.</summary>
    <help>name each column once in a header, and give each a value in every row</help>
  </diagnostic>
  <diagnostic name="bad-uniform" severity="error">
    <summary>A line of a uniform file has the wrong number or the wrong kind of values.</summary>
    <help>give four numbers for a float register, three or four bytes for an integer one, and 0 or 1 for a boolean</help>
  </diagnostic>
  <diagnostic name="uniform-set-twice" severity="warning">
    <summary>One uniform file sets a register twice. The later value is used.</summary>
    <help>remove one of the lines, or put the changes in a second `--uniforms` file</help>
  </diagnostic>
  <diagnostic name="uniform-is-constant" severity="warning">
    <summary>A uniform file sets a register that the shader defines. The shader's value is used.</summary>
    <help>remove the line, or declare the register as a uniform</help>
  </diagnostic>
  <diagnostic name="bad-picture" severity="error">
    <summary>A picture is not a whole PNG file of at most 4096 pixels a side.</summary>
    <help>save it again as a PNG</help>
  </diagnostic>
  <diagnostic name="bad-mesh" severity="error">
    <summary>A mesh file cannot be read, holds no mesh, or is past the limits.</summary>
    <help>export it again as OBJ or glTF, with at most 2 million vertices in 64 MiB</help>
  </diagnostic>
  <diagnostic name="no-mesh-reader" severity="error">
    <summary>Reading a mesh needs Assimp, which this build or this machine lacks.</summary>
    <help>install Assimp, or give the vertices with `--inputs`</help>
  </diagnostic>
  <diagnostic name="guessed-attribute" severity="warning">
    <summary>An input's name does not say which attribute of a mesh it takes.</summary>
    <help>choose with `--bind INPUT=ATTRIBUTE`</help>
  </diagnostic>
  <diagnostic name="no-position" severity="error">
    <summary>`render` is given a shader with no position output.</summary>
    <help>map an output to `position`</help>
  </diagnostic>
  <diagnostic name="colour-needs-uniforms" severity="warning">
    <summary>`render` draws grey facets, because the colour depends on uniforms that are not set.</summary>
    <help>set them with `--uniforms`, or choose with `--shade`</help>
  </diagnostic>
  <diagnostic name="empty-picture" severity="warning">
    <summary>`render` draws no pixel.</summary>
    <help>check the matrices, the depth range and the size of the mesh</help>
  </diagnostic>
</diagnostics>
