"""Rules from trees and their corrections."""
