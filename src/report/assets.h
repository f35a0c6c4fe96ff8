#pragma once

// The files of assets/, and plotly.js with its licence notices. Each ends in a zero byte.
extern "C" {
extern const char leanwatt_report_page[];
extern const char leanwatt_report_style[];
extern const char leanwatt_report_script[];
extern const char leanwatt_report_plotly[];
}
