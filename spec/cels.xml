<?xml version="1.0" encoding="UTF-8"?>
<!-- Fitted to one published demo of 1,920 uncoded 16-bit cels of 4x4 texels. It drew 50 frames a
     second, then 64 without windows, 72 without repeated loads and 98 without palette loads. -->
<cels cel="66.4" texels="16" block-word="1.614" palette-word="1.5" window-row="7.125"
      source="fitted"/>
