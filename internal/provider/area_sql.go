package provider

var sqlArea = area{}
