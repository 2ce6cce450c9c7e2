# Writes times_needed.json. Run it in this folder: Rscript times_needed.R
suppressPackageStartupMessages({library(pmsampsize); library(survival); library(jsonlite)})

sizes <- function(parameters, r2, rate, follow_up, horizon) {
  capture.output(answer <- pmsampsize(type = "s", parameters = parameters, csrsquared = r2, rate = rate,
                                      meanfup = follow_up, timepoint = horizon))
  list(given = list(parameters = parameters, r2 = r2, rate = rate, follow_up = follow_up, horizon = horizon),
       n = unname(answer$results_table[, "Samp_size"]), risk = c(answer$int_cuminc, answer$int_lci, answer$int_uci))
}

# Simulated: a normal log hazard, and everyone followed for one unit of time.
set.seed(3)
fitted <- function(spread, rate, n = 1e5) {
  x <- rnorm(n, 0, spread)
  time <- rexp(n, rate * exp(x))
  fit <- coxph(Surv(pmin(time, 1), time <= 1) ~ x)
  list(c_index = unname(fit$concordance["concordance"]), events_each = mean(time <= 1),
       r2 = 1 - exp(-2 * diff(fit$loglik) / n))
}

write_json(list(
  version = format(packageVersion("pmsampsize")),
  sizes = list(sizes(30, 0.051, 0.065, 2.07, 2), sizes(4, 0.15, 0.1234, 3.47, 5), sizes(12, 0.6, 0.3, 2.9, 1),
               sizes(50, 0.004, 0.00001, 912.5, 730)),
  fitted = list(fitted(0.5, 0.1), fitted(1, 0.1), fitted(1, 0.5))
), "times_needed.json", auto_unbox = TRUE, digits = NA, pretty = TRUE)
