#pragma once

#include "jobs/simulating/bench.h"

// Each takes a course that is not finished to its end. A random arm labels as many texts in each
// round as `active` did.

namespace leanwatt::jobs {

/// A proxy on embeddings and n-grams chooses the labels, and the encoder is fine-tuned once.
void run_lean_active(const Bench& bench, uint64_t seed, Course& course);
void run_lean_random(const Bench& bench, uint64_t seed, const Course& active, Course& course);

/// The encoder is fine-tuned afresh each round, and scores the pool itself.
void run_paper_active(const Bench& bench, uint64_t seed, Course& course);
void run_paper_random(const Bench& bench, uint64_t seed, const Course& active, Course& course);

}  // namespace leanwatt::jobs
