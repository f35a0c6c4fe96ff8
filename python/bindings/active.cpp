#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "active/proxy.h"
#include "bindings.h"
#include "core/error.h"
#include "core/json_dump.h"
#include "jobs/active/oracle.h"
#include "meter_settings.h"
#include "without_gil.h"

namespace leanwatt::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;
using Items = std::vector<size_t>;
using Vectors = nb::ndarray<const float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

// As for a table.
constexpr size_t max_text_bytes = 16 << 20;
constexpr size_t max_classes = 10'000;

std::vector<std::string> utf8(const nb::list& texts) {
  std::vector<std::string> all;
  all.reserve(texts.size());
  for (const nb::handle text : texts) {
    PyObject* encoded = PyUnicode_AsEncodedString(text.ptr(), "utf-8", "replace");
    if (encoded == nullptr) throw nb::python_error();
    const auto bytes = nb::steal<nb::bytes>(encoded);
    if (bytes.size() > max_text_bytes) {
      throw UsageError("text {} is over {} MiB, which is the most. Shorten or split it.",
                       all.size(), max_text_bytes >> 20U);
    }
    all.emplace_back(bytes.c_str(), bytes.size());
  }
  return all;
}

std::vector<std::pair<size_t, int>> pairs(std::span<const active::Example> examples) {
  std::vector<std::pair<size_t, int>> all;
  for (const auto& [item, label] : examples) all.emplace_back(item, label);
  return all;
}

/// A model in Python.
class ForeignLearner final : public active::Learner {
 public:
  ForeignLearner(nb::callable learn, nb::callable ask)
      : learn_(std::move(learn)), ask_(std::move(ask)) {}

  void fit(std::span<const active::Example> examples, size_t /*classes*/) override {
    const WithGil gil;
    call(learn_, pairs(examples));
  }
  std::vector<float> probabilities(std::span<const size_t> items) override {
    const WithGil gil;
    return nb::cast<std::vector<float>>(call(ask_, Items(std::from_range, items)));
  }

 private:
  nb::callable learn_;
  nb::callable ask_;
};

/// lw.ActiveLearner checks items and shapes, and lets one thread in at a time.
struct Engine {
  active::Pool pool;
  active::Proxy proxy{pool};
  std::optional<ForeignLearner> foreign;
  active::Selector selector;

  Engine(std::vector<std::string> texts, std::optional<ForeignLearner> model,
         active::Selector::Options options)
      : pool(std::move(texts)),
        foreign(std::move(model)),
        selector(pool, foreign ? static_cast<active::Learner&>(*foreign) : proxy, 0, options) {}
};

void construct(Engine* self, const nb::list& texts, const std::string& strategy,
               std::optional<size_t> scan, uint64_t seed,
               std::optional<std::pair<nb::callable, nb::callable>> model) {
  const active::Selector::Options options{
      .strategy = active::parse_strategy(strategy), .scan = scan, .seed = seed};
  std::optional<ForeignLearner> foreign;
  if (model) foreign.emplace(model->first, model->second);
  std::vector<std::string> pool = utf8(texts);
  const WithoutGil released;
  new (self) Engine(std::move(pool), std::move(foreign), options);
}

void set_classes(Engine& self, size_t count) {
  if (count > max_classes) {
    throw UsageError(
        "there would be {} classes, and {} is the most. Check that the labels are not ids or "
        "texts.",
        count, max_classes);
  }
  self.selector.set_classes(count);
}

void embed(Engine& self, size_t first, const Vectors& vectors) {
  for (size_t row = 0, width = vectors.shape(1); row < vectors.shape(0); ++row) {
    self.pool.embed(first + row, {vectors.data() + row * width, width});
  }
}

std::vector<float> predict(Engine& self, const nb::list& texts,
                           const std::optional<Vectors>& vectors) {
  const std::vector<std::string> outside = utf8(texts);
  const WithoutGil released;
  self.selector.fit();
  return self.proxy.predict(
      outside, vectors ? std::span(vectors->data(), vectors->size()) : std::span<const float>());
}

std::string run(Engine& self, const nb::callable& answer, std::optional<size_t> labels,
                std::optional<size_t> step, const std::optional<std::string>& budget,
                bool until_settled, const std::string& name, const nb::dict& keywords) {
  const jobs::MeterSettings settings = all_meter_settings(keywords);
  const active::Plan plan{
      .labels = labels.value_or(SIZE_MAX), .step = step, .until_settled = until_settled};
  const auto oracle = [&](const Items& items) {
    const WithGil gil;
    call(answer, items);
  };
  const WithoutGil released;
  const auto [ending, bill] =
      jobs::consult(self.selector, plan, budget.transform(parse_budget), oracle, name, settings);
  Json result = to_json(bill);
  result["ended"] = to_string(ending);
  return dump(result);
}

}  // namespace

void bind_active(nb::module_& module) {
  const nb::call_guard<WithoutGil> released;
  nb::class_<Engine>(module, "Engine")
      .def("__init__", construct, "texts"_a, "strategy"_a, "scan"_a.none(), "seed"_a,
           "model"_a.none())
      .def("add",
           [](Engine& self, const nb::list& texts) {
             for (std::string& text : utf8(texts)) self.pool.add(std::move(text));
           })
      .def("embed", embed, released)
      .def("set_classes", set_classes)
      .def("teach", [](Engine& self, size_t item, int label) { self.selector.teach(item, label); })
      .def("skip", [](Engine& self, size_t item) { self.selector.skip(item); })
      .def("forget", [](Engine& self, size_t item) { self.selector.forget(item); })
      .def("examples", [](Engine& self) { return pairs(self.selector.examples()); })
      .def(
          "fit", [](Engine& self) { self.selector.fit(); }, released)
      .def(
          "query", [](Engine& self, size_t count) { return self.selector.query(count); }, released)
      .def(
          "sift",
          [](Engine& self, const Items& items, double share) {
            return self.selector.sift(items, share);
          },
          released)
      .def("predict", predict, "texts"_a, "vectors"_a.none())
      .def("run", run, "oracle"_a, "labels"_a.none(), "step"_a.none(), "budget"_a.none(),
           "until_settled"_a, "name"_a, "keywords"_a);
}

}  // namespace leanwatt::python
