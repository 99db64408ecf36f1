# Writes the data of test_risk_models.py to risk_models/, and prints its references.
# Needs pROC and rms. Run it in this folder.
suppressMessages({library(pROC); library(rms)})
set.seed(1)

cohort <- function(rows, shift) {
  actual <- rbinom(rows, 1, 0.3)
  shared <- rnorm(rows)
  data.frame(actual,
             old = round(shift * actual + 0.8 * shared + 0.6 * rnorm(rows), 2),
             new = round((shift + 0.3) * actual + 0.8 * shared + 0.6 * rnorm(rows), 2))
}
a <- cohort(200, 1)
b <- cohort(300, 1.3)
write.csv(a, "risk_models/a.csv", row.names = FALSE, quote = FALSE)
write.csv(b, "risk_models/b.csv", row.names = FALSE, quote = FALSE)
curve <- function(data, model) roc(data$actual, data[[model]], direction = "<", quiet = TRUE)
unpaired <- roc.test(curve(a, "old"), curve(b, "old"))
print(c(unpaired$estimate, unpaired$statistic, p = unpaired$p.value), digits = 10)
# It takes the variance under the null from the first curve, so the two orders differ.
for (pair in list(c("old", "new"), c("new", "old"))) {
  plan <- power.roc.test(curve(b, pair[1]), curve(b, pair[2]), power = 0.8, method = "delong")
  print(plan$ncases + plan$ncontrols)
}

x <- matrix(round(rnorm(200 * 6), 1), 200, dimnames = list(NULL, paste0("x", 1:6)))
patients <- data.frame(x, y = rbinom(200, 1, plogis(0.8 * x[, 1] + 0.6 * x[, 2] - 1)))
write.csv(patients, "risk_models/patients.csv", row.names = FALSE, quote = FALSE)
fit <- lrm(y ~ ., patients, x = TRUE, y = TRUE)
print(validate(fit, B = 2000)[c("Dxy", "Slope", "B"), 1:5], digits = 5)
