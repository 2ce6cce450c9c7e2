# Writes risk_intervals.json, from the simulated cox.csv. Run it in this folder: Rscript risk_intervals.R
suppressPackageStartupMessages({library(survival); library(riskRegression); library(prodlim); library(jsonlite)})

rows <- read.csv("cox.csv")
people <- data.frame(a = c(0, 1.5, -1), b = c(0, -1, 2), d = c(0, 1, -1))
horizon <- 8

odds <- predict(glm(cause == 1 ~ a + b + d, binomial, rows), people, se.fit = TRUE)
logistic <- plogis(odds$fit + outer(odds$se.fit, qnorm(c(0.025, 0.975))))

rows$cause[rows$exact > horizon] <- 0
rows$exact <- pmin(rows$exact, horizon)
free <- summary(survfit(coxph(Surv(exact, cause == 1) ~ a + b + d, rows), people, conf.type = "log-log"), horizon)
causes <- CSC(Hist(exact, cause) ~ a + b + d, data = rows[c("exact", "cause", "a", "b", "d")])
both <- predict(causes, newdata = people, times = horizon, cause = 1, se = TRUE, product.limit = FALSE)

answers <- list(
  people = people, logistic = unname(logistic), cox = 1 - cbind(c(free$upper), c(free$lower)),
  competing = cbind(c(both$absRisk.lower), c(both$absRisk.upper))
)
write_json(answers, "risk_intervals.json", digits = 8)
