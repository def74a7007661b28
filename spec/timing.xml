<?xml version="1.0" encoding="UTF-8"?>
<timing>
  <!-- Every latency is the vendor's; `source` is that of the stages' names and order.
       An operation with no row takes one clock. Where two rows list one, the later counts. -->
  <row name="dot" ops="dp3 dp4 dph" source="vendor">
    <stage name="read"/>
    <stage name="MUL"/>
    <stage name="ADD" adders="2"/>
    <stage name="ADD" adders="1"/>
    <stage name="post"/>
    <stage name="write"/>
  </row>
  <row name="mad" ops="mad" source="vendor">
    <stage name="read"/>
    <stage name="MUL"/>
    <stage name="ADD" adders="4"/>
    <stage name="post"/>
    <stage name="write"/>
  </row>
  <row name="exp" ops="ex2" source="vendor">
    <stage name="read"/>
    <stage name="EXP"/>
    <stage name="EXP"/>
    <stage name="post"/>
    <stage name="write"/>
  </row>
  <row name="log" ops="lg2" source="vendor">
    <stage name="read"/>
    <stage name="LOG"/>
    <stage name="LOG"/>
    <stage name="post"/>
    <stage name="write"/>
  </row>
  <row name="rcp" ops="rcp" source="inferred">
    <stage name="read"/>
    <stage name="RCP"/>
    <stage name="RCP"/>
    <stage name="post"/>
    <stage name="write"/>
  </row>
  <row name="rsq" ops="rsq" source="inferred">
    <stage name="read"/>
    <stage name="RSQ"/>
    <stage name="RSQ"/>
    <stage name="post"/>
    <stage name="write"/>
  </row>
  <row name="litp" ops="litp" source="vendor">
    <stage name="read"/>
    <stage name="MAX"/>
    <stage name="MIN"/>
    <stage name="post"/>
    <stage name="write"/>
  </row>
  <row name="cmp" ops="cmp" source="assumed">
    <stage name="read"/>
    <stage name="CMP"/>
    <stage name="CMP"/>
    <stage name="post"/>
    <stage name="write"/>
  </row>
  <row name="mova" ops="mova" source="assumed">
    <stage name="read"/>
    <stage name="mova"/>
    <stage name="mova"/>
    <stage name="post"/>
    <stage name="write"/>
  </row>
  <row name="add" ops="add" source="vendor">
    <stage name="read"/>
    <stage name="ADD" adders="4"/>
    <stage name="post"/>
    <stage name="write"/>
  </row>
  <row name="mul" ops="mul" source="vendor">
    <stage name="read"/>
    <stage name="MUL"/>
    <stage name="post"/>
    <stage name="write"/>
  </row>
  <row name="dst" ops="dst" source="inferred">
    <stage name="read"/>
    <stage name="MUL"/>
    <stage name="post"/>
    <stage name="write"/>
  </row>
  <row name="max" ops="max" source="vendor">
    <stage name="read"/>
    <stage name="MAX"/>
    <stage name="write"/>
  </row>
  <row name="slt" ops="slt" source="vendor">
    <stage name="read"/>
    <stage name="SLT"/>
    <stage name="write"/>
  </row>
  <row name="flr" ops="flr" source="vendor">
    <stage name="read"/>
    <stage name="FLOOR"/>
    <stage name="write"/>
  </row>
  <row name="min" ops="min" source="inferred">
    <stage name="read"/>
    <stage name="MIN"/>
    <stage name="write"/>
  </row>
  <row name="sge" ops="sge" source="inferred">
    <stage name="read"/>
    <stage name="SGE"/>
    <stage name="write"/>
  </row>
  <row name="mov" ops="mov" source="inferred">
    <stage name="read"/>
    <stage name="mov"/>
    <stage name="write"/>
  </row>
  <rule name="megahertz" value="268" source="3dbrew">
    <summary>The GPU clock.</summary>
  </rule>
  <rule name="processors" value="4" source="vendor">
    <summary>Vertex processors, one of which doubles as the geometry processor.</summary>
  </rule>
  <rule name="adders" value="4" source="vendor">
    <summary>Adders in one processor.</summary>
  </rule>
  <rule name="skip-clocks" value="2" source="vendor">
    <summary>Clocks of a branch that skips one instruction.</summary>
  </rule>
  <rule name="jump-clocks" value="3" source="inferred">
    <summary>Clocks of a branch that goes anywhere else.</summary>
  </rule>
  <rule name="register-dependence" value="1" source="assumed">
    <summary>1: a reader waits for any write to the register. 0: only for the components that it reads.</summary>
  </rule>
  <rule name="adder-conflict" value="1" source="assumed">
    <summary>1: an instruction waits after its read until the adders are free.</summary>
  </rule>
  <rule name="write-conflict" value="1" source="assumed">
    <summary>1: one register write a clock, and the older instruction wins.</summary>
  </rule>
  <rule name="writes-overtake" value="1" source="assumed">
    <summary>1: a short instruction may write a component ahead of an older, longer one. 0: it is held until after it.</summary>
  </rule>
  <rule name="mova-always-stalls" value="1" source="assumed">
    <summary>1: whatever follows mova waits for it. 0: only a reader of a0 does.</summary>
  </rule>
</timing>
