# Writes the invented tables beside it: Rscript make.R
visits <- data.frame(
  id = 1:3,
  age = c(61.5, NA, 70),
  grade = factor(c("Severe", "Mild", NA), c("Severe", "Mild")),
  town = c("Z\u00fcrich", NA, iconv("Malm\u00f6", "UTF-8", "latin1")),
  died = c(TRUE, NA, FALSE),
  seen = as.Date(c("2015-10-25", NA, "1969-12-31")),
  drawn = as.POSIXct(c("2024-07-01 00:30", NA, "2024-01-01 09:00"), tz = "Europe/Berlin"),
  stay = as.difftime(c(1, 25, NA), units = "hours")
)
visits$sex <- structure(c(2, 9, 1), label = "Sex at birth", labels = c(Male = 1, Female = 2, Refused = 9), na_values = 9,
                        class = c("haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double"))
visits$notes <- list(1, "a", NULL)
sites <- data.frame(beds = c(10L, NA), row.names = c("North", "South"))
double <- function(x) 2 * x
saveRDS(visits, "visits.rds")
save(sites, double, visits, file = "workspace.rda", compress = "xz")
saveRDS(double, "function.rds", compress = "bzip2")
saveRDS(structure(list(n = 1:2e9), class = "data.frame"), "endless.rds")
