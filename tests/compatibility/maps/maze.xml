<?xml version="1.0" encoding="UTF-8"?>
<state xExtent="6" yExtent="4">
  <player>
    <ID>0</ID>
    <unit><ID>0</ID><xPosition>0</xPosition><yPosition>0</yPosition><templateID>1</templateID></unit>
    <template><ID>1</ID><name>Footman</name></template>
    <template><ID>2</ID><name>TownHall</name></template>
  </player>
  <player>
    <ID>1</ID>
    <unit><ID>1</ID><xPosition>5</xPosition><yPosition>2</yPosition><templateID>1</templateID></unit>
    <unit><ID>2</ID><xPosition>5</xPosition><yPosition>3</yPosition><templateID>2</templateID></unit>
    <template><ID>1</ID><name>TownHall</name></template>
    <template><ID>2</ID><name>Footman</name></template>
  </player>
  <resourceNode><type>TREE</type><xPosition>2</xPosition><yPosition>0</yPosition></resourceNode>
  <resourceNode><type>TREE</type><xPosition>2</xPosition><yPosition>1</yPosition></resourceNode>
  <resourceNode><type>TREE</type><xPosition>4</xPosition><yPosition>1</yPosition></resourceNode>
  <resourceNode><type>TREE</type><xPosition>2</xPosition><yPosition>2</yPosition></resourceNode>
  <resourceNode><type>TREE</type><xPosition>4</xPosition><yPosition>2</yPosition></resourceNode>
  <resourceNode><type>TREE</type><xPosition>4</xPosition><yPosition>3</yPosition></resourceNode>
</state>
