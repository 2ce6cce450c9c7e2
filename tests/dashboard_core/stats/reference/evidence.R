# Writes evidence.json. Run it in this folder: Rscript evidence.R
suppressPackageStartupMessages({library(pmsampsize); library(metafor); library(rms); library(jsonlite)})

sizes <- function(parameters, prevalence, ...) {
  capture.output(answer <- pmsampsize(type = "b", parameters = parameters, prevalence = prevalence, ...))
  list(parameters = parameters, prevalence = prevalence, auc = c(list(...)$cstatistic, NA)[1], r2 = answer$rsquared,
       n = unname(answer$results_table[, "Samp_size"]))
}

pooled <- function(values, errors) {
  fit <- rma(values, sei = errors, method = "REML", test = "adhoc", control = list(threshold = 1e-12, maxiter = 1e4))
  spread <- predict(fit, pi.type = "Riley")
  list(values = values, errors = errors, mean = fit$b[1], lower = fit$ci.lb, upper = fit$ci.ub, tau2 = fit$tau2,
       i2 = fit$I2 / 100, prediction = c(spread$pi.lb, spread$pi.ub))
}

set.seed(7)
errors <- runif(12, 0.05, 0.4)
sites <- list(pooled(rnorm(12, 1.3, sqrt(errors^2 + 0.09)), errors), pooled(rnorm(5, 0, 0.05), errors[1:5] + 0.2),
              pooled(c(0.7, 1.4, 0.9), c(0.1, 0.12, 0.3)))

# Simulated: two real predictors among ten, in few enough people for the model to overfit.
x <- matrix(round(rnorm(2000), 2), 200, dimnames = list(NULL, paste0("x", 1:10)))
small <- data.frame(x, y = rbinom(200, 1, plogis(-0.8 + 0.8 * x[, 1] - 0.5 * x[, 2])))
write.csv(small, "overfitted.csv", row.names = FALSE, quote = FALSE)
checked <- rms::validate(lrm(y ~ ., data = small, x = TRUE, y = TRUE), B = 5000)
optimism <- function(index, scale = 1, shift = 0)
  list(apparent = checked[index, "index.orig"] * scale + shift, optimism = checked[index, "optimism"] * scale)

write_json(list(
  versions = sapply(c("pmsampsize", "metafor", "rms"), function(name) format(packageVersion(name)), simplify = FALSE),
  from_r2 = list(sizes(24, 0.174, csrsquared = 0.288), sizes(30, 0.027, csrsquared = 0.03),
                 sizes(3, 0.5, csrsquared = 0.45), sizes(60, 0.8, csrsquared = 0.1)),
  from_auc = list(sizes(24, 0.174, cstatistic = 0.89), sizes(12, 0.05, cstatistic = 0.75),
                  sizes(40, 0.6, cstatistic = 0.7)),
  pooled = sites,
  optimism = list(auc = optimism("Dxy", 0.5, 0.5), calibration_slope = optimism("Slope"), brier = optimism("B"))
), "evidence.json", auto_unbox = TRUE, digits = NA, pretty = TRUE)
