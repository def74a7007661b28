<?xml version="1.0" encoding="UTF-8"?>
<diagnostics>
  <diagnostic name="kernel-name" severity="error" command="bash">
    <summary>A kernel's name cannot be that of a C function.</summary>
    <help>give `--name` letters, digits and underscores, starting with a letter</help>
    <explanation>The name is used in the assembly and in a header that C and C++ include, so it
      must be an identifier that neither language reserves.</explanation>
    <wrong>vskit compile examples/transform.pica --target 3do --name my-shader</wrong>
    <right>vskit compile examples/transform.pica --target 3do --name my_shader</right>
  </diagnostic>
</diagnostics>
