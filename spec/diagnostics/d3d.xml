<?xml version="1.0" encoding="UTF-8"?>
<diagnostics>
  <diagnostic name="unsupported-version" severity="error">
    <summary>The shader is of a Direct3D version that vskit does not take.</summary>
    <help>vskit takes vs_1_0, vs_1_1 and vs_2_0</help>
    <explanation>Dynamic flow control, texture reads, the Xbox's additions and pixel shaders are not implemented.</explanation>
    <wrong>
      vs_3_0
      mov oPos, v0
    </wrong>
    <right>
      vs_1_1
      mov oPos, v0
    </right>
  </diagnostic>
  <diagnostic name="version-statement" severity="error" source="microsoft">
    <summary>Direct3D source does not start with one version statement.</summary>
    <help>write the version, such as `vs_1_1`, once and before any other statement</help>
    <explanation>The version decides which registers and instructions there are. Only comments and preprocessor lines may precede it.</explanation>
    <wrong>
      vs_1_1
      vs_2_0
      mov oPos, v0
    </wrong>
    <right>
      vs_1_1
      mov oPos, v0
    </right>
  </diagnostic>
  <diagnostic name="not-in-version" severity="error" source="microsoft">
    <summary>The shader's Direct3D version lacks this instruction or modifier.</summary>
    <help>use a later version, or other instructions</help>
    <wrong>
      vs_1_1
      abs oPos, v0
    </wrong>
    <right>
      vs_1_1
      max oPos, v0, -v0
    </right>
  </diagnostic>
  <diagnostic name="unknown-usage" severity="error" source="microsoft">
    <summary>A `dcl` names no usage that Direct3D has.</summary>
    <help>write a usage such as `dcl_position`, `dcl_normal`, `dcl_color` or `dcl_texcoord1`</help>
    <wrong>
      vs_1_1
      dcl_postion v0
      mov oPos, v0
    </wrong>
    <right>
      vs_1_1
      dcl_position v0
      mov oPos, v0
    </right>
  </diagnostic>
  <diagnostic name="late-declaration" severity="error" source="microsoft">
    <summary>A `dcl` follows an instruction.</summary>
    <help>move it above the first instruction</help>
    <wrong>
      vs_1_1
      mov oPos, v0
      dcl_position v0
    </wrong>
    <right>
      vs_1_1
      dcl_position v0
      mov oPos, v0
    </right>
  </diagnostic>
  <diagnostic name="repeated-declaration" severity="hazard" source="inferred">
    <summary>A register, or a usage, is declared twice.</summary>
    <help>remove one of them</help>
    <explanation>An input holds one attribute, and a constant one value. If this is let through, the last `def` counts.</explanation>
    <wrong>
      vs_1_1
      dcl_position v0
      dcl_normal v0
      mov oPos, v0
    </wrong>
    <right>
      vs_1_1
      dcl_position v0
      dcl_normal v1
      mov oPos, v0
    </right>
  </diagnostic>
  <diagnostic name="undeclared-input" severity="hazard" source="microsoft">
    <summary>A Direct3D 9 shader reads an input that it does not declare.</summary>
    <help>declare it, as in `dcl_texcoord v1`</help>
    <explanation>Direct3D 9 connects vertex data to inputs by their usage. A vs_1_0 or vs_1_1 shader with no `dcl` at all is taken to be for Direct3D 8, where the application connects them.</explanation>
    <wrong>
      vs_1_1
      dcl_position v0
      mov oPos, v0
      mov oT0, v1
    </wrong>
    <right>
      vs_1_1
      dcl_position v0
      dcl_texcoord v1
      mov oPos, v0
      mov oT0, v1
    </right>
  </diagnostic>
  <diagnostic name="scalar-reads-w" severity="warning" source="community">
    <summary>A scalar Direct3D instruction is given a whole vector, and reads its w.</summary>
    <help>select one component; `.w` keeps the meaning</help>
    <explanation>Direct3D 8 reads w, and so do real games' shaders. The Direct3D 9 reference calls the form invalid, so a source with no swizzle is encoded with `.w`.</explanation>
    <wrong>
      vs_1_1
      rcp oPos, v0
    </wrong>
    <right>
      vs_1_1
      rcp oPos, v0.w
    </right>
  </diagnostic>
  <diagnostic name="sincos-constants" severity="error" source="microsoft">
    <summary>`sincos` names one constant register twice.</summary>
    <help>name the two registers that hold D3DSINCOSCONST1 and D3DSINCOSCONST2</help>
    <wrong>
      vs_2_0
      dcl_position v0
      sincos r0.xy, v0.x, c0, c0
      mov oPos, r0.xyxy
    </wrong>
    <right>
      vs_2_0
      dcl_position v0
      sincos r0.xy, v0.x, c0, c1
      mov oPos, r0.xyxy
    </right>
  </diagnostic>
  <diagnostic name="too-many-slots" severity="error" source="microsoft">
    <summary>The shader takes more instruction slots than its version has.</summary>
    <help>shorten it, or use vs_2_0, which has 256 slots</help>
    <explanation>vs_1_0 and vs_1_1 have 128 slots. A matrix macro takes one a row; in those versions `frc` takes 3, and `exp` and `log` take 10.</explanation>
    <wrong>
      vs_1_1
      #define THRICE exp oPos, v0.x  exp oPos, v0.y  exp oPos, v0.z
      THRICE THRICE THRICE THRICE THRICE
    </wrong>
    <right>
      vs_1_1
      #define THRICE expp oPos, v0.x  expp oPos, v0.y  expp oPos, v0.z
      THRICE THRICE THRICE THRICE THRICE
    </right>
  </diagnostic>
  <diagnostic name="static-flow" severity="error" source="microsoft">
    <summary>The shader has more flow control, or nests it deeper, than its version allows.</summary>
    <help>write the inner loop or the subroutine out in its place</help>
    <explanation>In vs_2_0 loops do not nest and subroutines make no calls. `if`, `else`, `loop`, `rep`, `call` and `callnz` may appear 16 times in all.</explanation>
    <wrong>
      vs_2_0
      rep i0
      rep i1
      endrep
      endrep
      mov oPos, c0
    </wrong>
    <right>
      vs_2_0
      rep i0
      endrep
      rep i1
      endrep
      mov oPos, c0
    </right>
  </diagnostic>
  <diagnostic name="routine-layout" severity="error" source="microsoft">
    <summary>The routines of a Direct3D shader are not laid out as it requires.</summary>
    <help>end the main routine with `ret`, and follow it with subroutines: `label l0`, code, `ret`</help>
    <explanation>A routine has one `ret`, at its end. Each label starts one subroutine, which stands after its calls.</explanation>
    <wrong>
      vs_2_0
      call l0
      label l0
      mov oPos, c0
      ret
    </wrong>
    <right>
      vs_2_0
      call l0
      ret
      label l0
      mov oPos, c0
      ret
    </right>
  </diagnostic>
  <diagnostic name="counter-outside-loop" severity="error" source="microsoft">
    <summary>`aL` is used where no `loop` is running.</summary>
    <help>use it inside `loop aL, i0` ... `endloop`, or in a subroutine called from there</help>
    <explanation>`rep` has no counter.</explanation>
    <wrong>
      vs_2_0
      mov oPos, c0
      rep i0
      mov oD0, c[aL]
      endrep
    </wrong>
    <right>
      vs_2_0
      mov oPos, c0
      loop aL, i0
      mov oD0, c[aL]
      endloop
    </right>
  </diagnostic>
  <diagnostic name="bad-bytecode" severity="error" command="bash">
    <summary>A file starts as Direct3D bytecode does, but is damaged.</summary>
    <help>assemble it again from its source</help>
    <wrong>
      printf '%s\n' vs_1_1 'dcl_position v0' 'mov oPos, v0' | vskit asm - -o a.vso
      head -c 20 a.vso | vskit dis -
    </wrong>
    <right>
      printf '%s\n' vs_1_1 'dcl_position v0' 'mov oPos, v0' | vskit asm - -o a.vso
      vskit dis a.vso
    </right>
  </diagnostic>
</diagnostics>
