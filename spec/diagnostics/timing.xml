<?xml version="1.0" encoding="UTF-8"?>
<diagnostics>
  <diagnostic name="no-worst-path" severity="note">
    <summary>No bound on the clocks can be found from the shader alone.</summary>
    <help>give `--uniforms` to fix the loop counts, or `--inputs` to time real vertices</help>
    <explanation>A backward jump that depends on the inputs may repeat any number of times, and loops whose counts are not given are taken at their most. `time` then shows the best path, and any `--max-clocks` fails.</explanation>
  </diagnostic>
  <diagnostic name="no-path" severity="error">
    <summary>No path through the shader reaches its end.</summary>
    <help>look for a loop that never ends, or raise the limit with `--max-steps`</help>
  </diagnostic>
  <diagnostic name="too-many-paths" severity="error">
    <summary>The shader has more paths than can be followed.</summary>
    <help>give `--inputs` to time real vertices</help>
  </diagnostic>
  <diagnostic name="over-budget" severity="error">
    <summary>A vertex may take more clocks than `--max-clocks` allows.</summary>
    <help>remove stalls with `-O`, or raise the budget</help>
  </diagnostic>
  <diagnostic name="nothing-to-time" severity="error">
    <summary>The inputs hold no vertex.</summary>
    <help>add a row, or leave `--inputs` out to see the best and the worst path</help>
  </diagnostic>
  <diagnostic name="not-optimisable" severity="error">
    <summary>`-O` is given a Direct3D shader that is not being ported.</summary>
    <help>add `--to pica200`, or leave `-O` out</help>
  </diagnostic>
</diagnostics>
