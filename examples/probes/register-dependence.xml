<?xml version="1.0" encoding="UTF-8"?>
<timing>
  <rule name="register-dependence" value="0" source="assumed"/>
</timing>
