#include "cli/heavy/table_flags.h"

namespace leanwatt::cli {

void declare_table_flags(Flags& flags, data::TableOptions& options) {
  flags.add("--text", options.text, "COLUMN",
            "The texts' column, by name or by number from 1; repeat it to join several");
  flags.add("--label", options.label, "COLUMN", "The labels' column, by name or by number from 1");
  flags.add("--missing", options.missing, "VALUE",
            "A value that means no text or no label, such as NA; may be repeated");
  flags.add("--encoding", options.encoding, "NAME",
            "The file's encoding if it is not UTF-8: cp1252 for Excel on Windows");
  flags.add("--sheet", options.sheet, "NAME", "The worksheet, by name or by number from 1");
  flags.add("--separator", options.separator, "CHARACTER", "One character, or tab, space or none");
  flags.add("--quote", options.quote, "STYLE", "double, single, backslash, loose or none");
  flags.add("--header", options.header, "yes|no", "Whether the first row names the columns");
  flags.add("--skip", options.skip, "N", "Lines above the table to leave out");
  flags.add("--ragged", options.ragged, "pad|join",
            "Accept rows of another width: surplus cells become columns, or go back into the text");
}

}  // namespace leanwatt::cli
