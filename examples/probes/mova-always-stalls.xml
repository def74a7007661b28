<?xml version="1.0" encoding="UTF-8"?>
<timing>
  <rule name="mova-always-stalls" value="0" source="assumed"/>
</timing>
