# Simulates a cohort with several kinds of risk, and records what R says about them.
# Run in this folder, with pROC, Hmisc and jsonlite installed: Rscript answers.R
set.seed(2718)
n <- 700
truth <- rnorm(n, -1.2, 1.3)
cohort <- data.frame(
  event = rbinom(n, 1, plogis(truth)),
  sound = round(plogis(truth + rnorm(n, 0, 0.3)), 6),
  extreme = signif(plogis(2.5 * truth + rnorm(n, -0.5, 1.5)), 7),
  tied = round(pmin(pmax(plogis(0.6 * truth + rnorm(n, 0, 0.6)), 0.02), 0.98) * 50) / 50,
  marker = round(60 - 8 * truth + rnorm(n, 0, 10), 1),
  site = sample(c("a", "b", "c"), n, replace = TRUE, prob = c(0.5, 0.3, 0.2))
)
write.csv(cohort, "simulated.csv", row.names = FALSE, quote = FALSE)
cohort <- read.csv("simulated.csv")
y <- cohort$event
grid <- c(0.06, 0.1, 0.2, 0.3, 0.5)

logistic <- function(formula) glm(formula, family = binomial, control = list(epsilon = 1e-14, maxit = 100))
with_limits <- function(model, row) {
  line <- coef(summary(model))[row, ]
  unname(line[1] + c(0, -1, 1) * qnorm(0.975) * line[2])
}
roc_of <- function(p) pROC::roc(controls = p[y == 0], cases = p[y == 1], direction = "<")
smooth <- function(outcome, p, span = 0.75) {
  loess(outcome ~ p, span = span, degree = 1, control = loess.control(surface = "direct", statistics = "none"))
}
within_unit <- function(values) pmax(0, pmin(1, values))
wilson <- function(hits) unname(Hmisc::binconf(sum(hits), length(hits), method = "wilson")[1, ])
benefit_each <- function(p, t) (p >= t) * ifelse(y == 1, 1, -t / (1 - t))
normal_limits <- function(values) mean(values) + c(0, -1, 1) * qnorm(0.975) * sd(values) / sqrt(length(values))

# The curve is linear in the outcomes, so smoothing each unit vector gives each person's weight.
curve_se <- function(p) {
  weights <- sapply(seq_len(n), function(i) predict(smooth(as.numeric(seq_len(n) == i), p), data.frame(p = grid)))
  own <- within_unit(fitted(smooth(y, p)))
  sqrt(as.vector(weights^2 %*% pmax(own * (1 - own), 1 / (floor(0.75 * n) + 2))))
}

describe <- function(p) {
  z <- log(p / (1 - p))
  shift <- with_limits(logistic(y ~ 1 + offset(z)), 1)
  flagged <- p >= 0.3
  list(
    auc = as.vector(pROC::ci.auc(roc_of(p)))[c(2, 1, 3)],
    intercept = shift,
    slope = with_limits(logistic(y ~ z), 2),
    frozen_slope = with_limits(logistic(y ~ 0 + z + offset(rep(shift[1], n))), 1),
    observed_expected = sum(y) / sum(p),
    brier = normal_limits((p - y)^2),
    log_loss = normal_limits(-log(ifelse(y == 1, p, 1 - p))),
    ici = mean(abs(within_unit(fitted(smooth(y, p))) - p)),
    loess = lapply(c("0.2" = 0.2, "0.75" = 0.75, "1.0" = 1), function(s) unname(predict(smooth(y, p, s), data.frame(p = grid)))),
    loess_se = curve_se(p),
    net_benefit = sapply(grid, function(t) mean(benefit_each(p, t))),
    sensitivity = wilson(flagged[y == 1]), specificity = wilson(!flagged[y == 0]),
    ppv = wilson(y[flagged] == 1), npv = wilson(y[!flagged] == 0)
  )
}

against_sound <- function(p) {
  test <- pROC::roc.test(roc_of(p), roc_of(cohort$sound), method = "delong", paired = TRUE)
  improvement <- Hmisc::improveProb(cohort$sound, p, y)
  list(
    auc_difference = c(test$estimate[[1]] - test$estimate[[2]], test$conf.int), p_value = test$p.value,
    idi = improvement$idi, idi_se = improvement$se.idi,
    brier_difference = normal_limits((p - y)^2 - (cohort$sound - y)^2),
    net_benefit_difference = sapply(grid, function(t) normal_limits(benefit_each(p, t) - benefit_each(cohort$sound, t)))
  )
}

risks <- cohort[c("sound", "extreme", "tied")]
votes <- rowSums(risks >= 0.3)
marker_limits <- function(rows) c(mean(cohort$marker[rows]), t.test(cohort$marker[rows])$conf.int)
curved <- coef(summary(logistic(y ~ cohort$marker + I(cohort$marker * log(cohort$marker)))))[3, ]
answers <- list(
  grid = grid,
  models = lapply(risks, describe),
  against_sound = lapply(risks[-1], against_sound),
  consensus = list("3" = marker_limits(votes >= 3), "2" = marker_limits(votes >= 2)),
  holm = p.adjust(c(0.01, 0.04, NA, 0.03, 0.5), "holm"),
  box_tidwell = unname(curved[c(1, 2, 4)]),
  welch_two = t.test(sound ~ I(site == "a"), cohort)$p.value,
  welch_three = oneway.test(marker ~ site, cohort)$p.value,
  kruskal = kruskal.test(tied ~ site, cohort)$p.value,
  chi_squared = chisq.test(table(y, cohort$site))$p.value,
  fisher = fisher.test(matrix(c(1, 6, 8, 3), 2))$p.value
)
jsonlite::write_json(answers, "answers.json", digits = 12, auto_unbox = TRUE, pretty = TRUE, na = "null")
