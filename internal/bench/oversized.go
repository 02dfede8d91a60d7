package main
var oversizedInputs []oversizedInput
