"""Rules from trees and their translations."""
