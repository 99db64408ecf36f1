/* The catalog of learners. */
#include "learn/learner.h"

extern const Learner baseline_learner;
extern const Learner one_rule_learner;
extern const Learner one_rule_star_learner;
extern const Learner naive_bayes_learner;
extern const Learner c45_learner;
extern const Learner linear_learner;
extern const Learner logistic_learner;
extern const Learner knn_learner;
extern const Learner cart_learner;
extern const Learner forest_learner;
extern const Learner ripper_learner;
extern const Learner svm_learner;

static const Entry *const learners[] = {
    &baseline_learner.entry,    &one_rule_learner.entry, &one_rule_star_learner.entry,
    &naive_bayes_learner.entry, &c45_learner.entry,      &linear_learner.entry,
    &logistic_learner.entry,    &knn_learner.entry,      &cart_learner.entry,
    &forest_learner.entry,      &ripper_learner.entry,   &svm_learner.entry,
};

const Catalog learner_catalog = {"learner", learners, COUNT_OF(learners)};
