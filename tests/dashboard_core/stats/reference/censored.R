# Writes censored.csv, which is simulated, and censored.json. Run it in this folder: Rscript censored.R
suppressPackageStartupMessages({library(riskRegression); library(prodlim); library(survival); library(jsonlite)})

set.seed(17)
n <- 600
x <- rnorm(n)
ends <- cbind(runif(n, 0, 40), rexp(n, 0.03 * exp(0.8 * x)), rexp(n, 0.015))
# Whole months, so that events, competing events and censorings share times. The second risk has ties too.
rows <- data.frame(
  time = ceiling(apply(ends, 1, min)), cause = apply(ends, 1, which.min) - 1,
  first = round(plogis(-0.5 + 0.9 * x + rnorm(n, 0, 0.3)), 6), second = round(plogis(-0.2 + x + rnorm(n)) * 0.9 + 0.05, 1),
  weight = round(runif(n, 0.2, 3), 1), person = sample(250, n, replace = TRUE))
rows$second <- pmin(pmax(rows$second, 0.1), 0.9)
write.csv(rows, "censored.csv", row.names = FALSE)
horizon <- 18.5
earlier <- 7.5

answers_for <- function(cause) {
  rows$cause <- cause
  scored <- Score(as.list(rows[c("first", "second")]), Hist(time, cause) ~ 1, rows, times = c(earlier, horizon),
                  cause = 1, summary = "ipa")
  staying <- prodlim(Hist(time, cause > 0) ~ 1, rows, reverse = TRUE)
  g <- c(1, staying$surv)[findInterval(pmin(rows$time - 0.5, horizon), staying$time) + 1]
  ipcw <- (cause > 0 | rows$time > horizon) / g
  event <- cause == 1 & rows$time <= horizon
  wolbers <- Surv(ifelse(cause == 2, horizon, pmin(rows$time, horizon)), event)
  curve <- summary(survfit(Surv(time, factor(cause)) ~ 1, rows), times = c(5, 10, horizon, 30))
  of_model <- function(name) {
    risk <- rows[[name]]
    fitted <- function(model) tail(coef(glm(model, quasibinomial, weights = ipcw, epsilon = 1e-13)), 1)[[1]]
    harrell <- function(...) with(concordance(wolbers ~ risk, reverse = TRUE, ...), c(concordance, sqrt(var)))
    at <- function(table, time) table[model == name & times == time]
    list(
      auc = unlist(at(scored$AUC$score, horizon)[, .(AUC, se)], use.names = FALSE),
      earlier_auc = unlist(at(scored$AUC$score, earlier)[, .(AUC, se)], use.names = FALSE),
      brier = unlist(at(scored$Brier$score, horizon)[, .(Brier, se)], use.names = FALSE),
      scaled_brier = at(scored$Brier$score, horizon)$IPA,
      c_index = harrell(), weighted_c_index = harrell(weights = rows$weight, cluster = rows$person),
      observed_expected = curve$pstate[3, 2] / mean(risk),
      calibration_intercept = fitted(event ~ offset(qlogis(risk))), calibration_slope = fitted(event ~ qlogis(risk)),
      net_benefit = sapply(c(0.2, 0.5), function(t) mean(ipcw * (risk >= t) * (event - (1 - event) * t / (1 - t)))))
  }
  list(
    first = of_model("first"), second = of_model("second"),
    auc_difference = unlist(scored$AUC$contrasts[times == horizon, .(delta.AUC, se)], use.names = FALSE),
    incidence = curve$pstate[, 2], incidence_se = curve$std.err[, 2], at_risk = curve$n.risk[, 1])
}
answers <- list(competing = answers_for(rows$cause), single = answers_for(pmin(rows$cause, 1)))
writeLines(toJSON(answers, digits = 10, pretty = TRUE), "censored.json")
