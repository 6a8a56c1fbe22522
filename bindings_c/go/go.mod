module brine

go 1.24
