#include "report/assets.h"

// The assembler copies the files in, which takes no time to compile, and none to start: their
// pages are read only when a report is written.
asm(R"(
  .pushsection .rodata
  .global leanwatt_report_page, leanwatt_report_style
  .global leanwatt_report_script, leanwatt_report_plotly
leanwatt_report_page:
  .incbin "page.html"
  .byte 0
leanwatt_report_style:
  .incbin "style.css"
  .byte 0
leanwatt_report_script:
  .incbin "dom.js"
  .incbin "figure.js"
  .incbin "table.js"
  .incbin "run.js"
  .incbin "parallel.js"
  .incbin "study_charts.js"
  .incbin "study.js"
  .incbin "comparison_charts.js"
  .incbin "comparison.js"
  .incbin "simulation_charts.js"
  .incbin "simulation.js"
  .incbin "baselines.js"
  .incbin "main.js"
  .byte 0
leanwatt_report_plotly:
  .incbin "plotly.min.js"
  .byte 0
  .popsection
)");
