<?xml version="1.0" encoding="UTF-8"?>
<!-- Adds the address register. -->
<profile name="vs_1_1" extends="vs_1_0" version="0xfffe0101">
  <registers name="a" file="a" count="1" components="x" code="3" summary="address register" source="microsoft"/>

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
