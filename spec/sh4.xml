<?xml version="1.0" encoding="UTF-8"?>
<sh4 hertz="200000000" source="data-sheet"/>
