package provider

var clientsArea = area{}
