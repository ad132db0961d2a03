// Package modeltest holds one test: random writes go to a whole server and to a plain model, the
// server's events are duplicated, delayed and reordered, and every copy must end equal to the model.
//
// The model shares no code with the product. It scores by a small standard of its own.
package modeltest
