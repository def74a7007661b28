<?xml version="1.0" encoding="UTF-8"?>
<threedo hertz="12500000" source="data-sheet">
  <!-- Clocks a cycle. Nobody has published N; 2 is the Opera emulator's figure. -->
  <cycles s="1" n="2" i="1" source="assumed"/>

  <!-- Cycles an instruction. -->
  <alu s="1" source="data-sheet"/>
  <register-shift s="1" i="1" source="data-sheet"/>
  <skipped s="1" source="data-sheet"/>
  <load s="1" n="1" i="1" source="data-sheet"/>
  <store n="2" source="data-sheet"/>
  <branch s="2" n="1" source="data-sheet"/>
  <!-- Added to those. -->
  <further-register s="1" source="data-sheet"/>
  <write-pc s="1" n="1" source="data-sheet"/>
  <multiply bits-a-cycle="2" most-cycles="16" source="data-sheet"/>

  <!-- The math folio's batched routines, timed with an engine that is never busy. -->
  <matrix3 name="MulManyVec3Mat33_F16" swi="0x50002" first="140" further="45" source="emulator"/>
  <matrix4 name="MulManyVec4Mat44_F16" swi="0x50009" first="184" further="52" source="emulator"/>
  <dispatch value="100" source="OS"/>
  <semaphore value="175" source="assumed"/>

  <!-- The bytes that the devkit gives a program by default. -->
  <stack value="8192" source="community"/>
</threedo>
