// A text, tokenizer_config.json, and then tokenizer.json, vocab.txt, or vocab.json and merges.txt.

#include "models/tokenizer/tokenizer.h"

#include "fuzz.h"

void leanwatt::fuzz::run(Input input) {
  const std::filesystem::path first =
      input.pick({"whole/tokenizer.json", "pieces/vocab.txt", "pairs/vocab.json"});
  const std::string_view text = input.piece();
  save(first.parent_path() / "tokenizer_config.json", input.piece());
  const auto model = save(first, input.piece()).parent_path();
  save(first.parent_path() / "merges.txt", input.piece());

  const models::Tokenizer tokenizer{models::ModelFiles(model)};
  for (const size_t length : {4, 512}) {
    const models::Tokens tokens = tokenizer.encode(text, length);
    expect(tokens.size() <= std::max(length, tokenizer.special_count()), "a text is cut");
    for (const size_t id : tokens) expect(id < tokenizer.id_count(), "an id is in the vocabulary");
  }
}
