#include "cli/light/comparison_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/light/run_table.h"
#include "core/text.h"

namespace leanwatt::cli {
namespace {

constexpr size_t line_width = 100;

std::string figure(double value) {
  if (std::isnan(value)) return "-";
  const bool whole = std::abs(value) >= 1000 && std::abs(value) < 1e9;
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

/// A score changes by its own points, and a cost by a share.
std::string change_text(const stats::Change& change, bool is_score) {
  const bool in_percent = !is_score && !std::isnan(change.percent.value);
  const stats::Estimate& estimate = in_percent ? change.percent : change.difference;
  const auto show = [&](double value) {
    return in_percent ? fmt::format("{:+.1f}%", value) : fmt::format("{:+.3g}", value);
  };
  if (std::isnan(estimate.value)) return "";
  if (std::isnan(estimate.low)) return show(estimate.value);
  return fmt::format("{} ({} to {})", show(estimate.value), show(estimate.low),
                     show(estimate.high));
}

std::string table(const jobs::Comparison& comparison, std::span<const jobs::Contrast> contrasts) {
  size_t width = 0;
  for (const jobs::Group& group : comparison.groups) width = std::max(width, group.name.size() + 2);
  for (const jobs::Contrast& contrast : contrasts) width = std::max(width, contrast.column.size());
  std::string text;
  const auto add_row = [&](const std::string& name, const auto&... cells) {
    text += fmt::format("{:{}}", printable(name), width);
    text += fmt::format(" {:>6} {:>10} {:>10} {:>10} {:>10}  {}", cells...);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  };
  for (const jobs::Contrast& contrast : contrasts) {
    text += '\n';
    add_row(contrast.column, "n", "mean", "median", "sd", "variance", "change (95% interval)");
    for (size_t i = 0; i < comparison.groups.size(); ++i) {
      const stats::Summary& summary = contrast.summaries[i];
      add_row("  " + comparison.groups[i].name, summary.count, figure(summary.mean),
              figure(summary.median), figure(std::sqrt(summary.variance)), figure(summary.variance),
              change_text(contrast.changes[i], contrast.column == comparison.score));
    }
    if (!contrast.test || std::isnan(contrast.test->p)) continue;
    const double statistic = contrast.test->statistic;
    text += fmt::format("  {} = {:.{}f}, p = {:.3g}\n", comparison.test_name(), statistic,
                        comparison.groups.size() == 2 ? 1 : 3, contrast.test->p);
  }
  return text;
}

}  // namespace

std::string paragraph(std::string_view text, size_t indent) {
  std::string lines;
  size_t used = 0;
  for (const std::string_view word : split(text, ' ')) {
    if (used > indent && used + 1 + word.size() > line_width) {
      lines += '\n' + std::string(indent, ' ');
      used = indent;
    } else if (used > 0) {
      lines += ' ';
      ++used;
    }
    lines += printable(std::string(word));
    used += word.size();
  }
  return lines + '\n';
}

std::string comparison_text(const jobs::Comparison& comparison) {
  std::string text = paragraph(comparison.answer);
  if (!comparison.cautions.empty()) text += '\n';
  for (const jobs::Caution& caution : comparison.cautions)
    text += paragraph("- " + caution.text, 2);
  text += '\n' + paragraph(fmt::format("PER TRIAL. {}", jobs::per_trial_note));
  text += table(comparison, comparison.per_trial);
  if (comparison.per_study.empty()) return text;
  text += '\n' + paragraph(fmt::format("TOTALS PER STUDY. {}", jobs::per_study_note));
  return text + table(comparison, comparison.per_study);
}

}  // namespace leanwatt::cli
