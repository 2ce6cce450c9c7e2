# Simulates a survey in which people have up to four visits, and records what the survey package says of it.
# Run in this folder, with survey and jsonlite installed: Rscript design.R
suppressMessages(library(survey))
set.seed(1618)
people <- 320
person <- rep(seq_len(people), sample(1:4, people, replace = TRUE))
n <- length(person)
frailty <- rnorm(people, -0.8, 1.1)[person]
odds <- frailty + rnorm(n, 0, 0.5)
visits <- data.frame(
  person = person,
  weight = round(exp(rnorm(people, 6, 0.6)[person] - 0.25 * frailty + rnorm(n, 0, 0.1)), 1),
  event = rbinom(n, 1, plogis(odds + rnorm(people, 0, 1.5)[person])),
  sound = round(plogis(0.7 * odds), 5),
  tied = round(pmin(pmax(plogis(1.4 * odds + rnorm(people)[person]), 0.02), 0.98) * 50) / 50,
  marker = round(60 - 2 * odds + rnorm(people, 0, 12)[person], 1),
  site = sample(c("a", "b", "c"), people, replace = TRUE)[person]
)
write.csv(visits, "design.csv", row.names = FALSE, quote = FALSE)
visits <- read.csv("design.csv")

both <- function(found, term = 1) c(coef(found)[[term]], SE(found)[[term]])
regression <- function(formula, design) svyglm(formula, design, family = quasibinomial, epsilon = 1e-13)
concordant <- function(risk) (sign(outer(risk[visits$event == 1], risk[visits$event == 0], "-")) + 1) / 2
pairs <- lapply(visits[c("sound", "tied")], concordant)
area <- function(w, rows, name) {
  cases <- w[rows$event == 1]
  others <- w[rows$event == 0]
  c(cases %*% pairs[[name]] %*% others) / sum(cases) / sum(others)
}
gap <- function(w, rows) {
  gain <- rows$tied - rows$sound
  weighted.mean(gain, w * rows$event) - weighted.mean(gain, w * (1 - rows$event))
}
answer <- function(ids, weights) {
  design <- update(svydesign(ids, weights = weights, data = visits), flag = 1 * (tied >= 0.3), other = 1 * (sound >= 0.3))
  left_out_in_turn <- as.svrepdesign(design, type = "JK1")
  jackknife <- function(statistic) both(withReplicates(left_out_in_turn, statistic))
  flagged <- subset(design, flag == 1)
  fitted <- regression(event ~ marker + sound, design)
  list(
    performance = list(
      auc = jackknife(function(w, rows) area(w, rows, "tied")),
      observed_share = both(svymean(~event, design)),
      brier = both(svymean(~I((event - tied)^2), design)),
      log_loss = both(svymean(~I(-dbinom(event, 1, tied, log = TRUE)), design)),
      observed_expected = both(svyratio(~event, ~tied, design)),
      calibration_intercept = both(regression(event ~ offset(qlogis(tied)), design)),
      calibration_slope = both(regression(event ~ qlogis(tied), design), 2)
    ),
    comparison = list(
      auc_difference = jackknife(function(w, rows) area(w, rows, "tied") - area(w, rows, "sound")),
      idi = jackknife(gap),
      brier_difference = both(svymean(~I((event - tied)^2 - (event - sound)^2), design))
    ),
    classification = list(
      sensitivity = both(svymean(~flag, subset(design, event == 1))),
      specificity = both(svymean(~I(1 - flag), subset(design, event == 0))),
      ppv = both(svymean(~event, flagged)),
      npv = both(svymean(~I(1 - event), subset(design, flag == 0))),
      accuracy = both(svymean(~I(1 * (flag == event)), design))
    ),
    net_benefit = both(svymean(~I(flag * (event - (1 - event) * 3 / 7)), design)),
    net_benefit_in_site_a = both(svymean(~I(flag * (event - (1 - event) * 3 / 7)), subset(design, site == "a"))),
    net_benefit_difference = both(svymean(~I((flag - other) * (event - (1 - event) * 3 / 7)), design)),
    marker_of_the_flagged = both(svymean(~marker, flagged)),
    log_odds_ratios = list(marker = both(fitted, 2), sound = both(fitted, 3)),
    table_one = list(
      mean = coef(svymean(~marker, design))[[1]],
      sd = sqrt(coef(svyvar(~marker, design))[[1]]),
      median = coef(svyquantile(~marker, design, 0.5))[[1]],
      percent = 100 * unname(coef(svymean(~site, design))),
      mean_test = svyttest(marker ~ event, design)$p.value[[1]],
      rank_test = svyranktest(marker ~ event, design)$p.value[[1]],
      category_test = svychisq(~site + event, design)$p.value[[1]]
    )
  )
}
answers <- list(
  weighted = answer(~1, ~weight),
  repeated = answer(~person, rep(1, n)),
  weighted_and_repeated = answer(~person, ~weight)
)
jsonlite::write_json(answers, "design.json", digits = 10, auto_unbox = TRUE, pretty = TRUE)
