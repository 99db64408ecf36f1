// The project's only C++: calls into Boost.Math and <charconv>, with no logic of its own.
#include "base/cxx.h"

#include <charconv>
#include <cmath>

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/non_central_t.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

namespace {

namespace math = boost::math;
namespace policies = math::policies;

// Working in double rather than long double is several times faster, and loses a digit or two.
using Quiet = policies::policy<
    policies::domain_error<policies::ignore_error>, policies::pole_error<policies::ignore_error>,
    policies::overflow_error<policies::ignore_error>,
    policies::evaluation_error<policies::ignore_error>,
    policies::rounding_error<policies::ignore_error>, policies::promote_double<false>>;

// Some of Boost's root finders use the default policy, and so can still throw.
template <typename Function> double guarded(bool in_domain, Function function) noexcept {
    try {
        return in_domain ? function() : NAN;
    } catch (...) {
        return NAN;
    }
}

using Student = math::students_t_distribution<double, Quiet>;
using ChiSquare = math::chi_squared_distribution<double, Quiet>;

} // namespace

double normal_cdf(double z) {
    return std::erfc(-z / std::sqrt(2.0)) / 2;
}

double normal_quantile(double share) {
    return guarded(share >= 0 && share <= 1,
                   [=] { return quantile(math::normal_distribution<double, Quiet>(), share); });
}

double student_upper(double t, double df) {
    return guarded(!std::isnan(t) && df > 0, [=] { return cdf(complement(Student(df), t)); });
}

double student_quantile(double share, double df) {
    return guarded(share >= 0 && share <= 1 && df > 0,
                   [=] { return quantile(Student(df), share); });
}

double noncentral_student_cdf(double t, double df, double noncentrality) {
    return guarded(std::isfinite(t) && df > 0 && std::isfinite(noncentrality), [=] {
        return cdf(math::non_central_t_distribution<double, Quiet>(df, noncentrality), t);
    });
}

double chi_square_upper(double statistic, double df) {
    return guarded(statistic >= 0 && df > 0, [=] {
        return std::isinf(statistic) ? 0 : cdf(complement(ChiSquare(df), statistic));
    });
}

double chi_square_quantile(double share, double df) {
    return guarded(share >= 0 && share <= 1 && df > 0,
                   [=] { return quantile(ChiSquare(df), share); });
}

double fisher_upper(double statistic, double numerator_df, double denominator_df) {
    return guarded(statistic >= 0 && numerator_df > 0 && denominator_df > 0, [=] {
        const math::fisher_f_distribution<double, Quiet> f(numerator_df, denominator_df);
        return std::isinf(statistic) ? 0 : cdf(complement(f, statistic));
    });
}

double beta_cdf(double x, double alpha, double beta) {
    return guarded(x >= 0 && x <= 1 && alpha > 0 && beta > 0,
                   [=] { return math::ibeta(alpha, beta, x, Quiet()); });
}

double beta_quantile(double share, double alpha, double beta) {
    return guarded(share >= 0 && share <= 1 && alpha > 0 && beta > 0,
                   [=] { return math::ibeta_inv(alpha, beta, share, Quiet()); });
}

double binomial_cdf(double successes, double trials, double chance) {
    return guarded(successes >= 0 && trials >= 0 && chance >= 0 && chance <= 1, [=] {
        return successes >= trials
                   ? 1
                   : math::ibetac(successes + 1, trials - successes, chance, Quiet());
    });
}

double log_gamma(double x) {
    return guarded(x > 0, [=] { return math::lgamma(x, Quiet()); });
}

size_t decimal_write(double value, Notation notation, int precision, char *text, size_t size) {
    const auto format =
        notation == NOTATION_FIXED ? std::chars_format::fixed : std::chars_format::general;
    const auto result = notation == NOTATION_SHORTEST
                            ? std::to_chars(text, text + size, value)
                            : std::to_chars(text, text + size, value, format, precision);
    return result.ec == std::errc() ? static_cast<size_t>(result.ptr - text) : 0;
}

size_t decimal_read(const char *text, size_t length, double *value) {
    const auto result = std::from_chars(text, text + length, *value);
    if (result.ec != std::errc()) {
        *value = NAN;
    }
    return static_cast<size_t>(result.ptr - text);
}
