// Package modeltest has one test. It sends random writes to both a whole server and a simple model. It duplicates,
// delays and reorders the server's events. In the end, every copy of the data must equal the model.
//
// The model shares no code with the product, and scores by its own small standard.
package modeltest
