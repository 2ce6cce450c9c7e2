# Simulates a cohort with curves and interactions, and records what rms, survival and survey say of its regressions.
# Run in this folder, with rms, survey and jsonlite installed: Rscript final.R
suppressMessages({library(rms); library(survival); library(survey)})
set.seed(1618)
n <- 500
people <- data.frame(
  age = round(rnorm(n, 60, 10), 1), marker = round(rlnorm(n, 1, 0.4), 2), noise = round(rnorm(n), 2),
  sex = sample(c("F", "M"), n, TRUE, c(0.6, 0.4)), site = sample(c("a", "b", "c"), n, TRUE, c(0.5, 0.3, 0.2)),
  weight = sample(c(1, 2, 5), n, TRUE), family = paste0("f", sample(300, n, TRUE))
)
score <- with(people, 0.04 * (age - 60) * (1 + (sex == "M")) + 0.8 * log(marker)^2 + 0.4 * (site == "b") - 1.8)
people$event <- rbinom(n, 1, plogis(score))
ends <- cbind(rexp(n, 0.25 * exp(score)), pmin(rexp(n, 0.08), 5))
people$time <- round(pmin(ends[, 1], ends[, 2]), 4) + 0.0001 * (ends[, 1] < ends[, 2])
people$died <- as.integer(ends[, 1] < ends[, 2])
write.csv(people, "final.csv", row.names = FALSE, quote = FALSE)
people <- read.csv("final.csv", stringsAsFactors = TRUE)
distribution <- datadist(people)
options(datadist = "distribution")

ages <- quantile(people$age, c(0.05, 0.35, 0.65, 0.95))
markers <- quantile(people$marker, c(0.05, 0.275, 0.5, 0.725, 0.95))
terms <- ~ rcs(age, ages) * sex + rcs(marker, markers) + site + noise + rcs(age, ages) %ia% rcs(marker, markers)
grid <- seq(quantile(people$age, 0.025), quantile(people$age, 0.975), length.out = 25)
typical <- expand.grid(age = grid, sex = c("F", "M"), marker = median(people$marker), site = "a", noise = median(people$noise))
tests <- function(fit) {
  table <- anova(fit)
  list(name = trimws(rownames(table)), chi_square = table[, 1], degrees = table[, 2])
}
corrected <- function(fit, ...) as.list(validate(fit, B = 2000, ...)[, "index.corrected"])

logistic <- lrm(update(terms, event ~ .), people, x = TRUE, y = TRUE, eps = 1e-8)
odds <- predict(logistic, typical, se.fit = TRUE)
cox <- cph(update(terms, Surv(time, died) ~ .), people, x = TRUE, y = TRUE, surv = TRUE, eps = 1e-8)
alive <- survest(cox, typical, times = 5, conf.type = "log-log")
male <- function(fit) {
  older <- quantile(people$age, 0.75)
  found <- contrast(fit, list(sex = "M", age = older), list(sex = "F", age = older))
  exp(c(found$Contrast, found$Lower, found$Upper))
}

few <- ~ rcs(age, ages) * sex
design <- svydesign(~family, weights = ~weight, data = people)
surveyed <- svyglm(event ~ age + sex + marker + site + noise, design, family = quasibinomial, epsilon = 1e-12)
adjusted <- regTermTest(surveyed, ~ marker + site + noise, method = "LRT", df = Inf, lrt.approximation = "satterthwaite")

answers <- list(
  event = list(
    tests = tests(logistic), risk = plogis(odds$linear.predictors),
    lower = plogis(odds$linear.predictors - qnorm(0.975) * odds$se.fit),
    upper = plogis(odds$linear.predictors + qnorm(0.975) * odds$se.fit),
    male = male(logistic), corrected = corrected(logistic),
    ratio = lrtest(lrm(update(few, event ~ .), people, eps = 1e-8), logistic)$stats
  ),
  died = list(
    tests = tests(cox), risk = 1 - c(alive$surv), lower = 1 - c(alive$upper), upper = 1 - c(alive$lower),
    male = male(cox), corrected = corrected(cox),
    ratio = lrtest(cph(update(few, Surv(time, died) ~ .), people, eps = 1e-8), cox)$stats
  ),
  surveyed = list(chi_square = adjusted$chisq / mean(adjusted$lambda), p_value = adjusted$p)
)
jsonlite::write_json(answers, "final.json", digits = 9, auto_unbox = TRUE)
