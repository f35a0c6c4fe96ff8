// A header and its data. The header's length is worked out here, unless the input is to say it.

#include "models/weights/safetensors.h"

#include "fuzz.h"

void leanwatt::fuzz::run(Input input) {
  std::string content;
  if (input.pick({true, false})) {
    const std::string_view header = input.piece();
    const uint64_t length = header.size();
    content.assign(reinterpret_cast<const char*>(&length), sizeof length).append(header);
  }
  const models::Safetensors file(save("model.safetensors", content.append(input.rest())));
  const auto all = file.mapping()->bytes();
  for (const auto& [name, view] : file.tensors()) {
    expect(view.bytes.begin() >= all.begin() && view.bytes.end() <= all.end(),
           "a tensor lies within its file");
  }
}
