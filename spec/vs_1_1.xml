<?xml version="1.0" encoding="UTF-8"?>
<!-- Adds the address register, and Direct3D 9's declarations. -->
<profile name="vs_1_1" extends="vs_1_0" version="0xfffe0101">
  <registers name="a" file="a" count="1" components="x" code="3" summary="address register" source="microsoft"/>

  <!-- Microsoft's assembler makes a vs_1_1 shader of vs_1_0 source that has it. -->
  <instruction name="dcl" op="nop" marker="declaration" source="microsoft">
    <summary>Says what an input holds, as in `dcl_position v0`. Direct3D 8 has none.</summary>
    <encoding opcode="31"/>
    <operand slot="dst" files="v"/>
  </instruction>
  <instruction name="plain-mova" op="mova" internal="true" source="inferred">
    <summary>Sets a0 to src0 with the fraction cut off.</summary>
    <spelling dialect="d3d" name="mova"/>
    <operand slot="dst" files="a"/>
    <operand slot="src0" files="r"/>
  </instruction>
  <!-- The reference says that it rounds to the nearest; rendering tests show the floor. -->
  <instruction name="mova" slots="1" source="wine">
    <summary>Sets a0.x to src0.x, rounded down. It is written `mov`.</summary>
    <encoding opcode="1"/>
    <spelling dialect="d3d" name="mov"/>
    <operand slot="dst" files="a"/>
    <operand slot="src0" files="r v c"/>
    <step op="flr"><dst of="scratch" mask="xyzw"/><src of="src0"/></step>
    <step op="mova"><dst of="dst"/><src of="scratch"/></step>
  </instruction>
</profile>
