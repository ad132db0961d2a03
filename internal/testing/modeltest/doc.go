// Package modeltest has two tests. Each sends random changes to both a whole server and a simple model, and requires
// that every copy of the data ends equal to the model.
//
// The first test writes results, and duplicates, delays and reorders the server's events. The second makes corrections,
// such as reverts and merges, and kills the server in the middle of them.
//
// The models share no code with the product, and score by their own small standard.
package modeltest
