#pragma once

namespace leanwatt::web {

/// The labelling page, as the build assembles it from the folder `page`. It has the word NONCE in
/// the tags of its style and script.
extern const char* const page;

}  // namespace leanwatt::web
