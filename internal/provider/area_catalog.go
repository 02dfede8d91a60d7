package provider

var catalogArea = area{}
