package provider

var emrArea = area{}
