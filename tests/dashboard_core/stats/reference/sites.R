# Simulates people in ten sites, and pools each site's results with metafor. Run in this folder: Rscript sites.R
suppressPackageStartupMessages({library(pROC); library(metafor)})
set.seed(11)
sizes <- c(120, 60, 90, 45, 150, 70, 55, 100)
site <- rep(seq_along(sizes), sizes)
odds <- rnorm(length(site), -0.6, 1.2)
truth <- rnorm(8, 0, 0.6)[site] + rnorm(8, 1, 0.45)[site] * odds
people <- rbind(
  data.frame(site = LETTERS[site], risk = round(plogis(odds), 4), event = rbinom(length(site), 1, plogis(truth))),
  # One site has too few events. In another, the risks separate the outcome, so its AUC and slope have no variance.
  data.frame(site = "Small", risk = (1:12) / 20, event = c(0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0)),
  data.frame(site = "Separated", risk = (1:12) / 14, event = rep(0:1, each = 6))
)
write.csv(people, "sites.csv", row.names = FALSE, quote = FALSE)

last <- function(formula, d) tail(coef(summary(glm(formula, binomial, d, epsilon = 1e-14))), 1)[1:2]
pooled <- function(sites, measure, back = identity) {
  each <- sapply(split(people, people$site)[sites], measure)
  fit <- rma(each[1, ], sei = each[2, ], method = "REML", test = "adhoc", control = list(threshold = 1e-12, maxiter = 1e4))
  spread <- predict(fit, pi.type = "Riley")
  list(sites = fit$k, pooled = back(c(fit$b, fit$ci.lb, fit$ci.ub)), prediction = back(c(spread$pi.lb, spread$pi.ub)))
}
usual <- LETTERS[1:8]
jsonlite::write_json(list(
  auc = pooled(usual, function(d) {
    curve <- roc(d$event, d$risk, levels = 0:1, direction = "<")
    area <- c(auc(curve))
    c(qlogis(area), sqrt(var(curve)) / (area * (1 - area)))
  }, plogis),
  observed_expected = pooled(c(usual, "Separated"), function(d)
    c(log(mean(d$event) / mean(d$risk)), sqrt((1 - mean(d$event)) / sum(d$event))), exp),
  calibration_intercept = pooled(c(usual, "Separated"), function(d) last(event ~ offset(qlogis(risk)), d)),
  calibration_slope = pooled(usual, function(d) last(event ~ qlogis(risk), d))
), "sites.json", auto_unbox = TRUE, digits = NA, pretty = TRUE)
