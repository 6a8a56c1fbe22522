module read-hostile

go 1.24

require brine v0.0.0

replace brine => ../../../bindings_c/go
