<?xml version="1.0" encoding="UTF-8"?>
<threedo hertz="12500000" source="data-sheet"/>
