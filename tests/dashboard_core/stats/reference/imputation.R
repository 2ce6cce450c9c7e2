# Writes imputation.csv, which is simulated, and imputation.json. Run it in this folder: Rscript imputation.R
suppressPackageStartupMessages({library(mice); library(survival); library(jsonlite)})

set.seed(5)
n <- 700
a <- rnorm(n)
b <- 0.6 * a + 0.8 * rnorm(n)
smoker <- rbinom(n, 1, plogis(-0.7 + 0.7 * a))
region <- apply(exp(cbind(0.5, 0.6 * a, -0.6 * b)), 1, function(odds) sample(c("East", "North", "South"), 1, prob = odds))
effect <- 0.5 * a + 0.8 * b + 0.9 * smoker + 0.6 * (region == "North") - 0.5 * (region == "South")
ends <- cbind(runif(n, 0, 20), rexp(n, 0.06 * exp(effect)))
rows <- data.frame(
  a = round(a, 2), b = round(b, 2), smoker = factor(smoker, labels = c("No", "Yes")), region = factor(region),
  y = rbinom(n, 1, plogis(effect - 1)), time = round(apply(ends, 1, min), 3), status = apply(ends, 1, which.min) - 1)
rows$b[runif(n) < plogis(-1.6 + 0.8 * a + rows$y)] <- NA
rows$smoker[runif(n) < plogis(-2 - 0.8 * a + rows$y)] <- NA
rows$region[runif(n) < plogis(-2 + 0.7 * a + rows$status)] <- NA
write.csv(rows, "imputation.csv", row.names = FALSE, na = "")

horizon <- 8
timed <- transform(rows, status = status * (time <= horizon), time = pmin(time, horizon))
timed$hazard <- nelsonaalen(timed, time, status)
sets <- 200
answers <- function(data, columns, fit) {
  imputed <- mice(data[c("a", "b", "smoker", "region", columns)], m = sets, printFlag = FALSE)
  others <- data[setdiff(names(data), names(imputed$data))]
  found <- pool(lapply(complete(imputed, "all"), function(set) fit(cbind(set, others))))$pooled
  found <- found[found$term != "(Intercept)", ]
  complete <- coef(summary(fit(data)))[as.character(found$term), ]
  list(estimate = found$estimate, se = sqrt(found$t), between = found$b, sets = sets,
       complete = unname(complete[, 1]), complete_se = unname(complete[, grep("^(se|Std)", colnames(complete))]))
}

values <- c(0.41, 0.55, 0.32, 0.47, 0.62)
variances <- c(0.031, 0.028, 0.035, 0.030, 0.027)
rules <- pool.scalar(values, variances, n = 43, k = 3)
write_json(list(
  logistic = answers(rows, "y", function(set) glm(y ~ a + b + smoker + region, binomial, set)),
  cox = answers(timed, c("status", "hazard"), function(set) coxph(Surv(time, status) ~ a + b + smoker + region, set)),
  rules = list(values = values, variances = variances, complete_degrees = 40, estimate = rules$qbar,
               se = sqrt(rules$t), degrees = rules$df, missing_information = rules$fmi,
               upper = rules$qbar + qt(0.975, rules$df) * sqrt(rules$t))
), "imputation.json", digits = NA, auto_unbox = TRUE)
