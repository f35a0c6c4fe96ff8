#pragma once

#include "core/json.h"
#include "jobs/labelling/project.h"

// Texts as a page shows them. None tells a person what another has answered, unless both have and
// they disagree, nor whether a text is part of the audit.

namespace leanwatt::jobs::labelling {

/// `id`, `text`, `cut` if that is only its start, `rows` and `context`.
Json card(const Corpus& corpus, size_t text);

/// Each gives `cards`, which are the next few from `offset` on, and the `total`. A card's `class`
/// is the person's own label, or else the file's.
Json history(const Project& project, const std::string& person, std::string_view only,
             size_t offset);
/// `found` without the texts that others have answered, the open ones first.
Json results(const Project& project, const std::string& person, std::vector<size_t> found,
             size_t offset);
/// Here a card has `answers`, each a `person` and a `class`.
Json disagreements(const Project& project, size_t offset);

}  // namespace leanwatt::jobs::labelling
